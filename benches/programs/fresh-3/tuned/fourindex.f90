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
    ! The first index is padded to whole strips of 32. The first three quarters are
    ! fused over s, so that only the last intermediate is held in full.
    real(8), intent(in), contiguous :: g(:,:,:,:), c(:,:)
    real(8), intent(out), contiguous :: h(:,:,:,:)
    real(8), allocatable, save :: t3(:,:,:,:)
    real(8) :: ct(32,nao), t1(32,nao), t2(32,nao,nmo), w(32,nmo,nmo)
    integer :: i0, ni, j, k, r, s
    if (.not. allocated(t3)) allocate (t3(32,nmo,nao,nmo))
    do i0 = 1, nmo, 32
      ni = min(32, nmo - i0 + 1)
      ct = 0
      ct(1:ni,:) = transpose(c(:,i0:i0+ni-1))
      !$omp parallel private(t1, t2, w)
      !$omp do
      do s = 1, nao
        do r = 1, nao
          call strip(nao, ct, g(:,:,r,s), t1, 32)
          call strip(nmo, t1, c, t2(1,r,1), 32*nao)
        end do
        do j = 1, nmo
          call strip(nmo, t2(1,1,j), c, w(1,j,1), 32*nmo)
        end do
        t3(:,:,s,:) = w
      end do
      !$omp do
      do k = 1, nmo
        do j = 1, nmo
          t1 = t3(:,j,:,k)
          call strip(nmo, t1, c, w(1,j,1), 32*nmo)
        end do
        h(i0:i0+ni-1,:,k,:) = w(1:ni,:,:)
      end do
      !$omp end parallel
    end do
  end subroutine transform

  subroutine strip(m, a, b, z, ldz)
    integer, intent(in) :: m, ldz
    real(8), intent(in) :: a(32,nao), b(nao,m)
    real(8), intent(inout) :: z(ldz,*)
    real(8) :: t(32,4)
    integer :: i, j, jj, k
    do jj = 1, m, 4
      j = min(jj, m - 3)
      t = 0
      do k = 1, nao
        !$omp simd simdlen(8)
        do i = 1, 8
          t(i,1) = t(i,1) + a(i,k)*b(k,j)
          t(i+8,1) = t(i+8,1) + a(i+8,k)*b(k,j)
          t(i+16,1) = t(i+16,1) + a(i+16,k)*b(k,j)
          t(i+24,1) = t(i+24,1) + a(i+24,k)*b(k,j)
          t(i,2) = t(i,2) + a(i,k)*b(k,j+1)
          t(i+8,2) = t(i+8,2) + a(i+8,k)*b(k,j+1)
          t(i+16,2) = t(i+16,2) + a(i+16,k)*b(k,j+1)
          t(i+24,2) = t(i+24,2) + a(i+24,k)*b(k,j+1)
          t(i,3) = t(i,3) + a(i,k)*b(k,j+2)
          t(i+8,3) = t(i+8,3) + a(i+8,k)*b(k,j+2)
          t(i+16,3) = t(i+16,3) + a(i+16,k)*b(k,j+2)
          t(i+24,3) = t(i+24,3) + a(i+24,k)*b(k,j+2)
          t(i,4) = t(i,4) + a(i,k)*b(k,j+3)
          t(i+8,4) = t(i+8,4) + a(i+8,k)*b(k,j+3)
          t(i+16,4) = t(i+16,4) + a(i+16,k)*b(k,j+3)
          t(i+24,4) = t(i+24,4) + a(i+24,k)*b(k,j+3)
        end do
      end do
      do k = 1, 4
        !$omp simd
        do i = 1, 32
          z(i,j+k-1) = t(i,k)
        end do
      end do
    end do
  end subroutine strip
end program fourindex
