! Builds the closed-shell Fock matrix from stored two-electron integrals of a
! model chain molecule, in a damped iteration on the density matrix.
! Tuned: loops interchanged to stream the integrals once, Coulomb and exchange fused, unroll-and-jam by four, SIMD, threads over the last index.
program fock
  implicit none
  integer, parameter :: nb = 48, niter = 260
  real(8), allocatable :: eri(:,:,:,:)
  real(8) :: h(nb,nb), p(nb,nb), f(nb,nb), s(nb,nb), energy
  integer :: i, j, k, l, iter

  allocate (eri(nb,nb,nb,nb))
  do j = 1, nb
    do i = 1, nb
      s(i,j) = 1/(1 + 0.6d0*(i - j)**2)
      h(i,j) = -s(i,j)*(2 + 0.1d0*mod(i + j, 5))
    end do
  end do
  !$omp parallel do
  do l = 1, nb
    do k = 1, nb
      do j = 1, nb
        do i = 1, nb
          eri(i,j,k,l) = s(i,j)*s(k,l)/sqrt(2 + 0.5d0*(i + j - k - l)**2)
        end do
      end do
    end do
  end do
  p = 0.1d0*s
  do iter = 1, niter
    call build(nb, h, p, eri, f)
    energy = 0.5d0*sum(p*(h + f))
    p = 0.9d0*p + 0.02d0*s/(1 + f**2)
  end do
  print '(ES20.12)', energy, sum(f**2), sum(p)
end program fock

subroutine build(n, h, p, eri, f)
  implicit none
  integer, intent(in) :: n
  real(8), intent(in) :: h(n,n), p(n,n), eri(n,n,n,n)
  real(8), intent(out) :: f(n,n)
  real(8) :: c(n,4), exchange(n,n)
  integer :: mu, nu, la, si, n4
  n4 = n - mod(n, 4)
  !$omp parallel do schedule(dynamic) private(c, exchange)
  do nu = 1, n
    exchange = 0
    do mu = 1, n4, 4
      c = 0
      do si = 1, n
        !$omp simd
        do la = 1, n
          c(la,1) = c(la,1) + p(la,si)*eri(la,si,mu,nu)
          c(la,2) = c(la,2) + p(la,si)*eri(la,si,mu+1,nu)
          c(la,3) = c(la,3) + p(la,si)*eri(la,si,mu+2,nu)
          c(la,4) = c(la,4) + p(la,si)*eri(la,si,mu+3,nu)
          exchange(la,si) = exchange(la,si) + p(la,mu)*eri(la,si,mu,nu) + p(la,mu+1)*eri(la,si,mu+1,nu) &
                          + p(la,mu+2)*eri(la,si,mu+2,nu) + p(la,mu+3)*eri(la,si,mu+3,nu)
        end do
      end do
      f(mu:mu+3,nu) = h(mu:mu+3,nu) + sum(c, 1)
    end do
    do mu = n4 + 1, n
      f(mu,nu) = h(mu,nu) + sum(p*eri(:,:,mu,nu))
      do si = 1, n
        exchange(:,si) = exchange(:,si) + p(:,mu)*eri(:,si,mu,nu)
      end do
    end do
    do mu = 1, n
      f(mu,nu) = f(mu,nu) - 0.5d0*sum(exchange(:,mu))
    end do
  end do
end subroutine build
