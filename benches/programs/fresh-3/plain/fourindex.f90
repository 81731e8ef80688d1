! Four-index transformation of two-electron integrals from atomic to molecular
! orbitals, and the second-order pair energy, for several sets of orbitals.
program fourindex
  implicit none
  integer, parameter :: nao = 38, nmo = 31, nocc = 9, nset = 9
  real(8), allocatable :: ao(:,:,:,:), mo(:,:,:,:), c(:,:), ov(:,:), e(:)
  real(8) :: e2, coul
  integer :: p, q, r, s, i, j, a, b, iset
  allocate (ao(nao,nao,nao,nao), mo(nmo,nmo,nmo,nmo), c(nao,nmo), ov(nao,nao), e(nmo))
  do q = 1, nao
    do p = 1, nao
      ov(p,q) = exp(-0.02d0*(p - q)**2)
    end do
  end do
  do s = 1, nao
    do r = 1, nao
      do q = 1, nao
        do p = 1, nao
          ao(p,q,r,s) = ov(p,q)*ov(r,s)/(1 + 0.2d0*abs(p + q - r - s))
        end do
      end do
    end do
  end do
  e2 = 0
  coul = 0
  do iset = 1, nset
    do i = 1, nmo
      e(i) = 0.1d0*i + merge(-2.0d0, 0.0d0, i <= nocc)
      do p = 1, nao
        c(p,i) = 0.2d0*sin(0.08d0*p*i + 0.3d0*iset)
      end do
    end do
    call transform(ao, c, mo)
    do j = 1, nocc
      do b = nocc + 1, nmo
        do i = 1, nocc
          do a = nocc + 1, nmo
            e2 = e2 + mo(a,i,b,j)*(2*mo(a,i,b,j) - mo(b,i,a,j))/(e(i) + e(j) - e(a) - e(b))
          end do
        end do
      end do
    end do
    do j = 1, nmo
      do i = 1, nmo
        coul = coul + abs(mo(i,i,j,j))*(1 + mod(i + 3*j, 7))
      end do
    end do
  end do
  print '(ES20.12)', e2, coul, sum(mo**2)
contains
  subroutine transform(g, c, h)
    real(8), intent(in) :: g(:,:,:,:), c(:,:)
    real(8), intent(out) :: h(:,:,:,:)
    real(8), allocatable :: t1(:,:,:,:), t2(:,:,:,:), t3(:,:,:,:)
    integer :: n, m, i, j, k, l, p, q, r, s
    n = size(c, 1)
    m = size(c, 2)
    allocate (t1(m,n,n,n), t2(m,m,n,n), t3(m,m,m,n))
    do s = 1, n
      do r = 1, n
        do q = 1, n
          do i = 1, m
            t1(i,q,r,s) = 0
            do p = 1, n
              t1(i,q,r,s) = t1(i,q,r,s) + c(p,i)*g(p,q,r,s)
            end do
          end do
        end do
      end do
    end do
    t2 = 0
    do s = 1, n
      do r = 1, n
        do j = 1, m
          do q = 1, n
            do i = 1, m
              t2(i,j,r,s) = t2(i,j,r,s) + c(q,j)*t1(i,q,r,s)
            end do
          end do
        end do
      end do
    end do
    t3 = 0
    do s = 1, n
      do k = 1, m
        do r = 1, n
          t3(:,:,k,s) = t3(:,:,k,s) + c(r,k)*t2(:,:,r,s)
        end do
      end do
    end do
    h = 0
    do l = 1, m
      do s = 1, n
        h(:,:,:,l) = h(:,:,:,l) + c(s,l)*t3(:,:,:,s)
      end do
    end do
  end subroutine transform
end program fourindex
