subroutine s(h,a)
integer h(:),a(:)
do i=1,size(a)
h(a(i))=h(a(i))+1
end do
end
program p
interface
subroutine s(h,a)
integer h(:),a(:)
end
end interface
integer h(10),a(60)
h=0
a=[(mod(i,5)+1,i=1,60)]
call s(h(1:10:2),a)
call s(h(10:1:-2),a)
print *,h
end
